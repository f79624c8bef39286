/** Draws docs/gallery.md and its pictures: npm run build && npx tsx scripts/gallery.ts */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as image from 'counterweight/image';
import { markdownTable } from 'markdown-table';
import sharp from 'sharp';

const SIDE = 96;
const GAP = 4;

const SCENES = [
  `<rect width="96" height="96" fill="url(#fade)" color="#6aa8d8"/><circle cx="76" cy="18" r="10" fill="#f0d060"/>
   <path d="M0 70Q40 56 96 72V96H0" fill="#589050"/><path d="M22 44H62V80H22" fill="#e0d0b0"/>
   <path d="M16 44L42 22L68 44" fill="#b04838"/><path d="M28 58H38V80H28M46 52H57V63H46" fill="#405070"/>`,
  `<rect width="96" height="96" fill="#207088"/><ellipse cx="44" cy="52" rx="27" ry="17" fill="#e88030"/>
   <path d="M66 52L88 36V68" fill="#d06028"/><path d="M42 36V68M54 37V67" stroke="#f0e8d8" stroke-width="5"/>
   <circle cx="28" cy="48" r="3" fill="#202830"/><g fill="none" stroke="#a8d8e0"><circle cx="16" cy="26" r="4"/><circle cx="24" cy="13" r="6"/></g>`,
  `<rect width="96" height="96" fill="url(#fade)" color="#9870b0"/><path d="M46 50Q42 76 52 96M46 80L72 64" fill="none" stroke="#387040" stroke-width="5"/>
   <g fill="#d84878"><circle cx="46" cy="20" r="12"/><circle cx="62" cy="36" r="12"/><circle cx="46" cy="52" r="12"/><circle cx="30" cy="36" r="12"/></g>
   <circle cx="46" cy="36" r="8" fill="#f0c840"/>`,
  `<rect width="96" height="96" fill="#283058"/><circle cx="20" cy="20" r="9" fill="#d8d8c0"/><path d="M0 74H96V96H0" fill="#385880"/>
   <path d="M52 14V62H22M56 26V62H78" fill="#c8c8d0"/><path d="M18 66H84L72 80H30" fill="#905838"/>`,
];

async function draw(scene: string): Promise<Buffer> {
  const sky = /color="(#\w+)"/.exec(scene)?.[1] ?? 'white';
  const fade = `<linearGradient id="fade" x2="0" y2="1"><stop stop-color="${sky}"/><stop offset="1" stop-color="#e8e4d8"/></linearGradient>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${SIDE}" height="${SIDE}">${fade}${scene}</svg>`;
  return sharp(Buffer.from(svg)).removeAlpha().raw().toBuffer();
}

const batch = { data: Buffer.concat(await Promise.all(SCENES.map(draw))), shape: [SCENES.length, SIDE, SIDE, 3] };

/** Where the defaults would show too little in four pictures. Every other operation is shown with its own. */
const SHOWN: Record<string, object> = {
  horizontalFlip: { probability: 1 },
  verticalFlip: { probability: 1 },
  resize: { height: 48 },
  scale: { factor: [0.6, 1.4] },
  elastic: { cells: 6, strength: 0.4 },
  sharpness: { factor: 4 },
  posterize: { bits: 2 },
  mixup: { alpha: 4 },
};

async function save(name: string, { data, shape: [images, height, width] }: image.ImageBatch): Promise<string> {
  const cells = height * width * 3;
  const tiles = Array.from({ length: images }, (_, at) => ({
    input: Buffer.from(data.slice(at * cells, (at + 1) * cells)),
    raw: { width, height, channels: 3 as const },
    left: at * (width + GAP),
    top: 0,
  }));
  const strip = { width: images * (width + GAP) - GAP, height, channels: 3 as const, background: 'white' };
  await sharp({ create: strip })
    .composite(tiles)
    .webp({ quality: 92, smartSubsample: true })
    .toFile(`docs/gallery/${name}.webp`);
  return `![${name}](gallery/${name}.webp)`;
}

rmSync('docs/gallery', { recursive: true, force: true });
mkdirSync('docs/gallery');
const { compose: _, imageLoader: __, ...factories } = image;
const rows = [
  ['Call', 'Result'],
  ['The input', await save('input', batch)],
];
for (const [name, factory] of Object.entries(factories)) {
  const options = Object.entries(SHOWN[name] ?? {}).map(
    ([key, value]) => `${key}: ${JSON.stringify(value).replace(',', ', ')}`,
  );
  const call = `${name}(${options.length > 0 ? `{ ${options.join(', ')} }` : ''})`;
  const labeled = { ...batch, labels: [0, 1, 2, 3], classes: 4 };
  rows.push([`\`${call}\``, await save(name, factory(SHOWN[name]).apply(labeled, { seed: 1 }))]);
}
const introduction = `Every [image operation](images.md), on one batch of four drawn pictures, with seed 1.
\`npx tsx scripts/gallery.ts\` writes this page.`;
writeFileSync('docs/gallery.md', `# Gallery\n\n${introduction}\n\n${markdownTable(rows)}\n`);
