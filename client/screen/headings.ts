import { letters } from '../../shared/names/fold.ts';
import { list, pairs } from '../inventory/tables/headings.ts';

const keyOf = (heading: string): string => letters(heading.replace(/\s*[([].*/, ''));

const PARTIES =
  list(`organisation, organization, org, company, companies, supplier, vendor, third party, provider, partner,
  customer, client, entity, business, legal, trading, account, firma, firmen, unternehmen, lieferant, lieferanten,
  société, entreprise, fournisseur, empresa, proveedor, fornecedor, azienda, fornitore, bedrijf, leverancier, dostawca,
  şirket, kurum, kuruluş, tedarikçi, компания, организация, поставщик, 会社, 公司`);
const NAMES = list(
  'name, nom, nombre, nome, naam, nazwa, ad, adı, isim, unvan, unvanı, raison sociale, razón social, название, 名, 名称',
);
const DOMAINS = list(`domain, domain name, domaine, dominio, domein, domena, domäne, alan adı, домен`);
const SITES = list(
  'website, web site, web, url, site, homepage, web address, webseite, site web, sitio web, web sitesi, сайт',
);

const withPlurals = (headings: string[]): Set<string> =>
  new Set(headings.map(keyOf).flatMap((key) => [key, `${key}s`]));
const qualified = (headings: string[]): string[] => [
  ...headings,
  ...pairs([...PARTIES, 'primary', 'main', 'email', 'web'], headings),
];

/** The most specific first: beside a `Company` column, `Name` is a contact's name. */
const HEADINGS = {
  name: [pairs(PARTIES, NAMES), PARTIES.filter((party) => party !== 'legal' && party !== 'account'), NAMES].map(
    withPlurals,
  ),
  domain: [qualified(DOMAINS), [...qualified(SITES), 'website url']].map(withPlurals),
};

/** The columns whose headings name the field best. More than one is a tie. */
export function columnsFor(field: keyof typeof HEADINGS, headings: string[]): number[] {
  const keys = headings.map(keyOf);
  const best = HEADINGS[field].find((rank) => keys.some((key) => rank.has(key)));
  return keys.flatMap((key, column) => (best?.has(key) ? [column] : []));
}

/** How many of the two fields these cells head. A row that holds a dotted name is data. */
export function fieldsHeaded(cells: string[]): number {
  if (cells.some((cell) => /\w\.[a-z]{2}/i.test(cell))) return 0;
  return [columnsFor('name', cells), columnsFor('domain', cells)].filter((columns) => columns.length > 0).length;
}
