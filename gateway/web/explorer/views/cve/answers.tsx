import type { PropsWithChildren } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import type { Cve } from '../../../../../shared/contract/feeds/cves/schema.ts';
import { counted, shorten } from '../../../../../shared/text.ts';
import { recordLink } from '../../address.ts';
import { External, Some } from '../../parts/values.tsx';
import { percent, productName } from '../../wording.ts';
import { fixesOf } from './affected.tsx';

const FEW_PRODUCTS = 3;

/** The three things that a reader asks first. What no source reports is "not known", never "no". */
export function Answers({ cve }: { cve: Cve }): JSX.Element {
  return (
    <div class="answers">
      <Exploited cve={cve} />
      <ByWhom cve={cve} />
      <Fixed cve={cve} />
    </div>
  );
}

function Answer(props: PropsWithChildren<{ question: string; tone?: 'alarm' | 'caution' | 'calm' }>): JSX.Element {
  return (
    <section class={props.tone}>
      <h2>{props.question}</h2>
      {props.children}
    </section>
  );
}

function Exploited({ cve }: { cve: Cve }): JSX.Element {
  const isExploited = cve.kev || cve.ransomware || cve.ssvc?.exploitation === 'active';
  const evidence = [
    cve.kev && `In CISA's KEV list${cve.kev_added_at ? ` since ${cve.kev_added_at.slice(0, 10)}` : ''}.`,
    !cve.kev && cve.ssvc?.exploitation === 'active' && 'Its SSVC rating reports active exploitation.',
    !cve.kev && cve.ransomware && 'Reported in ransomware attacks.',
    !cve.kev && "Not in CISA's KEV list.",
    cve.exploit && 'Exploit code is public.',
    cve.epss && `EPSS ${percent(cve.epss.score)}.`,
  ];
  const otherwise = cve.exploit ? 'No attacks known, but code is public' : 'No attacks known';
  return (
    <Answer question="Is it exploited?" tone={isExploited ? 'alarm' : cve.exploit ? 'caution' : undefined}>
      <strong>{isExploited ? 'Yes, in the wild' : otherwise}</strong>
      <p>{evidence.filter(Boolean).join(' ')}</p>
    </Answer>
  );
}

function ByWhom({ cve: { gangs, ransomware } }: { cve: Cve }): JSX.Element {
  if (gangs.length === 0)
    return (
      <Answer question="By whom?" tone={ransomware ? 'alarm' : undefined}>
        <strong>{ransomware ? 'Ransomware gangs' : 'Not known'}</strong>
        <p>{ransomware ? 'No source here names which.' : 'No source here links it to a ransomware gang.'}</p>
      </Answer>
    );
  const links = gangs.map((slug) => <a href={recordLink('gangs', slug)}>{slug}</a>);
  return (
    <Answer question="By whom?" tone="alarm">
      <strong>{counted(gangs.length, 'ransomware gang')}</strong>
      <p>
        Reported in use by <Some of={links} most={gangs.length} />.
      </p>
    </Answer>
  );
}

function Fixed({ cve: { patch, affected } }: { cve: Cve }): JSX.Element {
  // A version means nothing without its product, so the answer is for the first product that has a fix.
  const first = affected.slice(0, 20).find((entry) => fixesOf(entry).length > 0);
  if (first && patch.status === 'available') {
    const versions = fixesOf(first).map((version) => <span>{shorten(version, 30)}</span>);
    const fixes = <Some of={versions} most={5} />;
    const name = shorten(productName(first), 80);
    const hasMany = affected.length > FEW_PRODUCTS;
    return (
      <Answer question="Fixed in what?" tone="calm">
        <strong>{hasMany ? 'It depends on the product' : fixes}</strong>
        <p>
          {hasMany ? (
            <>
              {name}: {fixes}.{' '}
            </>
          ) : (
            `Of ${name}. `
          )}
          <a href="#affected">
            {affected.length > 1 ? `See the ${counted(affected.length, 'product')}` : 'See the ranges'}
          </a>
        </p>
      </Answer>
    );
  }
  const [answer, detail] = {
    available: ['A fix exists', 'See the ranges and references for the version.'],
    workaround: ['Only a workaround is known', 'See the references.'],
    unknown: ['No fix known', 'One may exist: no source here names it.'],
  }[patch.status];
  return (
    <Answer question="Fixed in what?" tone={patch.status === 'available' ? 'calm' : 'caution'}>
      <strong>{answer}</strong>
      <p>
        {detail} {patch.urls[0] && <External url={patch.urls[0]}>Patch or update notice</External>}
      </p>
    </Answer>
  );
}
