// Preloaded into a Sayso process, to let days pass without a setting for that in the product.
const now = Date.now;
const shift = Number(process.env.SHIFT_CLOCK_MS);
Date.now = () => now() + shift;
