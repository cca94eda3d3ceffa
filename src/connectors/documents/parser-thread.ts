import { parentPort, workerData } from 'node:worker_threads';
import type { ParseRequest } from './parse-apart.js';

const { format, bytes }: ParseRequest = workerData;

const read = format === 'pdf' ? (await import('./read-pdf.js')).readPdf : (await import('./read-docx.js')).readDocx;
parentPort?.postMessage(await read(bytes));
