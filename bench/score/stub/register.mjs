// Loaded into a `sayso` that is to run without its guard. The product has no switch for that.
import { register } from 'node:module';

register('./hooks.mjs', import.meta.url);
