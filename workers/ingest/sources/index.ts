import type { Source } from '../source.ts';
import { cvelist } from './cvelist/index.ts';
import { epss } from './epss.ts';
import { exploitdb } from './exploitdb.ts';
import { kev } from './kev.ts';
import { metasploit } from './metasploit.ts';
import { nvd } from './nvd/index.ts';

export const SOURCES: Source[] = [cvelist, nvd, kev, epss, exploitdb, metasploit];

export const SOURCE_NAMES = SOURCES.map((source) => source.name);
