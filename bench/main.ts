import { cpus } from 'node:os';
import { besideFloor } from './beside-floor.js';
import { digest } from './digest.js';
import { endurance, faults } from './faults.js';
import { inputs, stock } from './growth/growth.js';
import { importing } from './importing.js';
import { install } from './install.js';
import { benchMail } from './mail.js';
import { mailbox } from './mailbox.js';
import { mutants } from './mutants.js';
import { programs } from './programs.js';
import { recall } from './recall.js';
import { benchRules } from './rules.js';
import { sandbox } from './sandbox.js';
import { scale } from './scale.js';
import { score } from './score/score.js';

const PARTS = {
  score,
  floor: besideFloor,
  inputs,
  stock,
  scale,
  import: importing,
  mailbox,
  digest,
  programs,
  sandbox,
  faults,
  endurance,
  rules: (half = 'held') => benchRules(half),
};
/** One needs the registry, and the other twenty minutes. */
const ON_REQUEST = { install, mutants };
const WITH_FOLDER = { recall, mail: benchMail };

// Each argument is a part's name, or `name=value`.
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const [name, value] of chosen.map((argument) => argument.split(/=(.*)/))) {
  const part = PARTS[name] ?? ON_REQUEST[name] ?? (value && WITH_FOLDER[name]);
  if (!part)
    throw new Error(
      `The parts are ${[...Object.keys({ ...PARTS, ...ON_REQUEST }), ...Object.keys(WITH_FOLDER).map((key) => `${key}=FOLDER`)].join(', ')}.`,
    );
  await part(value);
}
