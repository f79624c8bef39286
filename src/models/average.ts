import type { Predictor, PredictorReader } from './predictor.js';
import { damaged, savedList } from './saved.js';

function meanOf(members: readonly Predictor[], part: (member: Predictor) => Float64Array): Float64Array {
  const sums = part(members[0]);
  for (const member of members.slice(1)) {
    const values = part(member);
    for (let at = 0; at < sums.length; at++) sums[at] += values[at];
  }
  for (let at = 0; at < sums.length; at++) sums[at] /= members.length;
  return sums;
}

/** The mean of the members' scores. */
export function averagePredictor(members: readonly Predictor[]): Predictor {
  const explained = members.every((member) => member.importances !== undefined);
  return {
    members,
    score: (x, backend) => meanOf(members, (member) => member.score(x, backend)),
    toJSON: () => ({ kind: 'average', members: members.map((member) => member.toJSON()) }),
    importances: explained ? meanOf(members, (member) => (member.importances as Float64Array).slice()) : undefined,
  };
}

export const readAverage: PredictorReader = (saved, path, { load }) => {
  const members = savedList(saved.members, `${path}.members`);
  if (members.length === 0) damaged(`${path}.members`, 'is empty');
  return averagePredictor(Array.from(members, (member, at) => load(member, `${path}.members[${at}]`)));
};
