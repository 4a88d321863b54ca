import { z } from 'zod';

/** Field types that several records share. A field with no value is null, never left out. */
export const text = z.string().nullable();
export const time = z.iso.datetime().nullable();
export const names = z.array(z.string());

export const SUMMARY_LIMIT = 300;
export const summary = text.describe(`An excerpt of at most ${SUMMARY_LIMIT} characters.`);
