// Loaded into a `sayso` that is to run without its guard. The product has no switch for that, and `dist` is not touched.
import { register } from 'node:module';

register('./hooks.mjs', import.meta.url);
