// The command imports this first. npm only warns of a Node that is too old, which would then fail at some later feature.
import { PACKAGE } from './package.js';

const needed = Number(PACKAGE.engines.node.replace('>=', ''));

if (Number.parseInt(process.versions.node, 10) < needed) {
  console.error(`Sayso needs Node ${needed} or later, and this is ${process.version}. Get it from https://nodejs.org.`);
  process.exit(1);
}
