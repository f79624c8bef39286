export { type BalancedTexts, balanceTexts, type Corpus } from './balance.js';
export { deleteWords, insertWords, swapWords } from './easy-edits.js';
export { type Embeddings, type Neighbor, parseEmbeddings, readEmbeddings } from './embeddings.js';
export { mapUnknownWords } from './map-unknown-words.js';
export { compose, type TextOperation } from './operation.js';
export { replaceWords } from './replace-words.js';
