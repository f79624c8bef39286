export { findNeighbors } from '../kernels/search';
export { reserve, reset } from '../memory';
