import { letters } from '../../../shared/names/fold.ts';

export const FIELDS = ['vendor', 'product', 'version', 'cpe', 'purl'] as const;
export type Field = (typeof FIELDS)[number];

/** What a table may say of a row beside its software. */
export const DETAILS = ['host', 'format', 'upstream'] as const;
export type Detail = (typeof DETAILS)[number];

/** The headings in a comma-separated text. */
export const list = (text: string): string[] => text.trim().split(/\s*,\s*/);
/** Each first word followed by each second one. */
export const pairs = (firsts: string[], seconds: string[]): string[] =>
  firsts.flatMap((first) => seconds.map((second) => `${first} ${second}`));

const PRODUCTS = list(`product, software, application, app, program, programme, package, component, library,
  produkt, anwendung, programm, paket, produit, logiciel, producto, aplicación, programa, prodotto, applicazione,
  produto, aplicativo, toepassing, oprogramowanie, ürün, yazılım, uygulama, продукт, программа,
  製品, ソフトウェア, 产品, 软件`);

const VENDORS = list(`vendor, publisher, manufacturer, supplier, maker, producer, developer, hersteller, herausgeber,
  anbieter, éditeur, fabricant, fournisseur, fabricante, proveedor, fornecedor, produttore, fornitore, fabrikant,
  leverancier, uitgever, producent, wydawca, üretici, üretici firma, yayıncı, yayımcı, satıcı, tedarikçi,
  производитель, издатель, ベンダー, 厂商`);

const VERSIONS = list('version, versione, versão, versie, wersja, sürüm, sürümü, versiyon, версия, バージョン, 版本');

/** Words that follow another to say "name of". */
const NAME = list('name, title, naam, adı, ismi, 名, 名称');

/** Each field's headings, the most specific first: beside a `Software` column, `Name` is the host's name. */
const HEADINGS: Record<Field, string[][]> = {
  vendor: [
    [...pairs(PRODUCTS, VENDORS), 'vendor', 'vendor name', 'vendor project', 'publisher'],
    [...VENDORS, ...pairs(VENDORS, NAME)],
    list('company, company name, brand, make, firma, marka'),
  ],
  product: [
    pairs(PRODUCTS, NAME),
    [...PRODUCTS.slice(0, 6), ...pairs(['installed'], PRODUCTS), ...pairs(list('nom du, nombre del'), PRODUCTS)],
    PRODUCTS,
    list('display name, arp display name, anzeigename'),
    list('name, nom, nombre, nome, naam, nazwa, ad, adı, isim, bezeichnung, название, 名前, 名称'),
    list('title, caption, model'),
  ],
  version: [
    list(
      'installed version, version installed, current version, installierte version, version installée, kurulu sürüm',
    ),
    ['display version', ...pairs(PRODUCTS, VERSIONS), 'produktsversion', 'anwendungsversion'],
    [...VERSIONS, ...pairs(VERSIONS, list('number, no, nr, string, info, numarası')), 'versionsnummer'],
    list('ver, vers, release, firmware, firmware version'),
  ],
  cpe: [list('cpe23, cpe23 uri, cpe23 name'), list('cpe, cpes, cpe name, cpe uri, cpe id, cpe string, cpe22')],
  purl: [list('purl, package url')],
};

const HOSTS =
  list(`host, device, computer, machine, asset, endpoint, server, system, agent, node, workstation, pc, rechner,
  gerät, ordinateur, poste, equipo, dispositivo, cihaz, bilgisayar, sunucu`);

const DETAIL_HEADINGS: Record<Detail, string[]> = {
  host: [
    ...pairs(HOSTS, NAME),
    ...list('fqdn, dns name, netbios name, netbios name0, ps computer name, host identifier'),
    ...HOSTS,
    ...list('hosts, devices, computers, ip address, ip, agent id, device id, asset id, asset tag'),
  ].map(letters),
  format: list('format, package type, package format, package manager, ecosystem, type, source').map(letters),
  upstream: list('source package, source name, source rpm, source').map(letters),
};

/** The column of the most specific heading for a detail, or -1. */
export function detailColumn(detail: Detail, headings: string[]): number {
  const keys = headings.map(letters);
  const heading = DETAIL_HEADINGS[detail].find((key) => keys.includes(key));
  return heading === undefined ? -1 : keys.indexOf(heading);
}

const MEANINGS = new Map<string, { field: Field; rank: number }>();
for (const field of FIELDS) {
  for (const [rank, headings] of HEADINGS[field].entries()) {
    for (const key of headings.map(letters)) if (!MEANINGS.has(key)) MEANINGS.set(key, { field, rank });
  }
}

/** What a heading names, whatever its case, accents and separators. A lower rank is more specific. */
export function meaningOf(heading: string): { field: Field; rank: number } | null {
  const whole = MEANINGS.get(letters(heading));
  if (whole) return whole;
  // Configuration Manager ends its column names in 0; people add remarks in brackets, and synonyms after a slash.
  const parts = heading.replace(/\s[([].*|(?<=[a-z])0$/i, '').split('/');
  const [first, ...synonyms] = parts.map((part) => MEANINGS.get(letters(part)));
  if (!first || synonyms.some((synonym) => synonym?.field !== first.field)) return null;
  return { field: first.field, rank: first.rank + 0.5 };
}
