export { linearLoss, linearMargins, packPanels } from '../kernels/linear';
export { PANEL } from '../kernels/rbf_loops';
export { reserve, reset } from '../memory';
