export { rbfSums } from '../kernels/rbf';
export { optimizeBlock } from '../kernels/smo';
export { reserve, reset } from '../memory';
