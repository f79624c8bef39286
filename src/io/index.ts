export { parseCsv } from '../data/text/csv.js';
export type { FileColumn } from '../data/text/profile.js';
export type { FileTable } from '../data/text/table.js';
export { type ReadDataOptions, type ReadOptions, readData, readTable } from './read.js';
export { type FileReport, type ResampleFilesOptions, resampleFiles } from './resample-files.js';
export { type WriteOptions, writeTable } from './write.js';
