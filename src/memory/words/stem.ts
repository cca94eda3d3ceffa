import { stemmer } from 'stemmer';

/** English forms that no suffix rule leads back to their verb or noun. */
const IRREGULAR: ReadonlyMap<string, string> = new Map(
  `become became,begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,child children,
choose chose chosen,come came,draw drew drawn,drive drove driven,eat ate eaten,fall fell fallen,feel felt,find found,
fly flew flown,forget forgot forgotten,get got gotten,give gave given,go went gone goes,grow grew grown,hear heard,
hide hid hidden,hold held,keep kept,lead led,leave left,lose lost,make made,mean meant,meet met,pay paid,person people,
ride rode,run ran,say said,see saw seen,sell sold,send sent,shoot shot,sing sang sung,sit sat,sleep slept,
speak spoke spoken,spend spent,stand stood,steal stole stolen,swim swam,take took taken,teach taught,think thought,
throw threw thrown,understand understood,wear wore worn,win won,woman women,write wrote written`
    .split(/,\s*/)
    .flatMap((line) => line.split(' ').map((form): [string, string] => [form, line.slice(0, line.indexOf(' '))])),
);

/**
 * A text's language cannot be told from a few words, so one light rule for each script takes off the commonest endings of
 * case and number. What is left must be long enough not to be another word.
 */
const LATIN_ENDING = /(?:en|er)$(?<=[a-z]{6})|[aeio]$(?<=[a-z]{6})/;
const OTHER_ENDINGS = [
  /(?<=^\p{sc=Cyrl}{3,}?)(?:ами|ями|ого|его|ому|ему|[оеа]м|[оеі]в|[ая]х|[аеиоуыьюяії]{1,2})$/u,
  /(?<=^\p{sc=Grek}{3,}?)(?:ων|[αεηιουω]{1,2}ς?)$/u,
  /^[وبف]?ال(?=\p{sc=Arab}{3})/u,
];

const MAX_KEPT = 50_000;
const kept = new Map<string, string>();

/** What the forms of a word have in common. Stemming is the slowest step of an import, and most words come again. */
export function stem(word: string): string {
  let result = kept.get(word);
  if (result !== undefined) return result;
  result = /^[a-z]+$/.test(word) ? stemmer(IRREGULAR.get(word) ?? word).replace(LATIN_ENDING, '') : word;
  if (word.charCodeAt(0) > 0x7f) for (const ending of OTHER_ENDINGS) result = result.replace(ending, '');
  if (kept.size >= MAX_KEPT) kept.clear();
  kept.set(word, result);
  return result;
}
