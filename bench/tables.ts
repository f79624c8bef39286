import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { type Dataset, readDataset } from '../src/data/dataset.js';

export interface PublicTable {
  readonly file: string;
  readonly label?: string;
  readonly ignore?: readonly string[];
}

/** A CSV file with a header, with its categories as codes. */
export function readPublicTable(folder: string, { file, label = 'label', ignore }: PublicTable): Dataset {
  const options = { header: true, dynamicTyping: true, skipEmptyLines: true };
  return readDataset({ x: Papa.parse(readFileSync(join(folder, file), 'utf8'), options).data, y: label, ignore });
}
