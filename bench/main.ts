import { cpus } from 'node:os';
import { besideFloor } from './beside-floor.js';
import { growth } from './growth.js';

const PARTS = { floor: besideFloor, growth };
const chosen = process.argv.slice(2);

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const [name, part] of Object.entries(PARTS)) if (chosen.length === 0 || chosen.includes(name)) await part();
