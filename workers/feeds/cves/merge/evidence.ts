import type { Exploit } from '../../../../shared/contract/feeds/cves/schema.ts';
import { flatMap } from '../../../../shared/flat-map.ts';
import type { KnownFact } from '../../../catalogue/fact.ts';
import type { ExploitFact, KevFact } from '../enrichment-facts.ts';
import type { CveListFact, NvdFact, RecordFact } from '../record-facts.ts';

/** One vulnerability's facts, by source. */
export interface Evidence {
  cvelist: CveListFact | undefined;
  nvd: NvdFact | undefined;
  kev: KevFact | undefined;
  exploits: Exploit[];
  /** Those of the CVE List and NVD that agree with the record's state, the CVE List first. */
  records: RecordFact[];
  state: RecordFact['state'];
}

export function gatherEvidence(facts: KnownFact[]): Evidence {
  const dataOf = <Data>(name: string): Data | undefined => facts.find(({ source }) => source === name)?.data as Data;
  const cvelist = dataOf<CveListFact>('cvelist');
  const nvdCopy = dataOf<NvdFact>('nvd');
  // NVD follows the CVE List, so a copy in another state is stale, unless it is a rejection and the newer of the two.
  const isNewlyRejected = nvdCopy?.state === 'rejected' && (nvdCopy.modifiedAt ?? '') > (cvelist?.modifiedAt ?? '~');
  const state = isNewlyRejected ? 'rejected' : (cvelist?.state ?? nvdCopy?.state ?? 'published');
  const nvd = nvdCopy?.state === state ? nvdCopy : undefined;
  return {
    cvelist,
    nvd,
    kev: dataOf<KevFact>('kev'),
    exploits: facts.filter(({ source }) => source === 'exploitdb' || source === 'metasploit').map(toExploit),
    records: flatMap([cvelist, nvd], (record) => (record?.state === state ? [record] : [])),
    state,
  };
}

function toExploit({ source, data }: KnownFact): Exploit {
  const { id, url } = data as ExploitFact;
  return { source, id, url };
}
