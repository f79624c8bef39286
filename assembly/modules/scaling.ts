export { addMoments, rescale } from '../kernels/scaling';
export { reserve, reset } from '../memory';
