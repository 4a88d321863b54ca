import { counted, formatCount } from '../../../../shared/text.ts';
import { recordLink } from '../address.ts';
import { orRefusal } from '../ask.ts';
import { drawList, Parts, SINCE } from '../parts/list.tsx';
import { drawPeriods } from '../parts/periods.tsx';
import { AdvisoryList } from '../parts/reports.tsx';
import { Card, Day, External, Facts, Folded, RecordLinks, SeverityBadge, Versions } from '../parts/values.tsx';
import type { View } from '../view.ts';
import { label, productName } from '../wording.ts';

const PRODUCTS_PER_PART = 25;

export const advisories: View = {
  path: '/advisories',
  route: 'listAdvisories',
  async draw({ address, ask }) {
    const [answer, periods] = await Promise.all([
      orRefusal(ask('listAdvisories', address.query)),
      drawPeriods('listAdvisories', address, ask),
    ]);
    return drawList({
      title: 'Advisories',
      address,
      filters: [
        { name: 'q', label: 'Words', example: 'siemens' },
        { name: 'cve', label: 'CVE', example: 'CVE-2021-44228' },
        SINCE,
      ],
      answer,
      aside: () => periods,
      noun: ['advisory', 'advisories'],
      rows: ({ items }) => <AdvisoryList items={items} />,
    });
  },
};

export const advisory: View = {
  path: '/advisories/:id',
  route: 'getAdvisory',
  isIndexable: true,
  async draw({ address, ask }) {
    const record = await ask('getAdvisory', {}, address.id);
    const { affected, cves, gangs } = record;
    const remediations = record.remediations.map(({ category, details, url }) => (
      <>
        <b>{`${label(category)}: `}</b>
        {details} {url && <External url={url}>More</External>}
      </>
    ));
    const content = (
      <div class="split">
        <div class="column">
          <Card title="Summary">
            <p class="prose">{record.summary ?? 'The publisher gives none.'}</p>
          </Card>
          {remediations.length > 0 && (
            <Card title="What to do">
              <Folded class="links" shown={8} items={remediations} />
            </Card>
          )}
          {affected.length > 0 && (
            <Card title={`Affected: ${counted(affected.length, 'product')}`}>
              <Parts
                of={affected}
                size={PRODUCTS_PER_PART}
                address={address}
                draw={(entry) => (
                  <article class="product">
                    <h3>{productName(entry)}</h3>
                    <Versions range={entry.versionRange} />
                  </article>
                )}
              />
            </Card>
          )}
        </div>
        <div class="column">
          <Card title="About">
            <Facts
              of={[
                ['Severity', <SeverityBadge severity={record.severity} />],
                ['Publisher', <External url={record.url}>{record.publisher}</External>],
                ['Published', <Day time={record.published_at} />],
                ['Revised', record.modified_at && <Day time={record.modified_at} />],
                ['Gangs', gangs.length > 0 && <RecordLinks section="gangs" ids={gangs} most={gangs.length} />],
              ]}
            />
          </Card>
          {cves.length > 0 && (
            <Card title={`CVEs: ${formatCount(cves.length)}`}>
              <Folded class="numbers" shown={20} items={cves.map((id) => <a href={recordLink('cves', id)}>{id}</a>)} />
            </Card>
          )}
        </div>
      </div>
    );
    return { title: record.title, lead: `Advisory ${record.id}`, content };
  },
};
