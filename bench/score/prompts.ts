import { textOf } from '../../test/support/model-server.js';

/** All that a request shows the model, besides Sayso's instructions. */
export const shownIn = ({ messages }) => textOf(messages.slice(1));

export const isSorting = (request) => shownIn(request).includes('Sort the last mail above');
export const isDelegate = (request) => shownIn(request).includes("the asker's assistant");

/** The model's reply that makes one call. */
export const calling = (tool, args) => ({ calls: [[tool, JSON.stringify(args)]] });
