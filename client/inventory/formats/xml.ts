import { Parser } from 'htmlparser2';
import { refuse } from '../../../shared/errors.ts';
import { addRow } from '../add-row.ts';
import { atLine } from '../line-numbers.ts';
import type { JsonObject } from '../parse-json.ts';
import type { Reading } from '../reading.ts';
import { readGlpi } from './agents.ts';
import { readCycloneDx } from './cyclonedx.ts';

interface Element {
  /** In lower case, without a namespace prefix. */
  name: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
  line: number;
}

const MAX_DEPTH = 200;

/** Reads CycloneDX, an nmap scan, or a GLPI or OCS agent's report. Declared entities are never expanded. */
export function readXml(text: string, reading: Reading): void {
  for (const root of parseXml(text)) {
    if (root.name === 'bom') readCycloneDx(asJson(root), reading);
    else if (root.name === 'nmaprun') readNmap(root, reading);
    else if (root.name === 'request') readGlpi(asJson(root), reading);
    else refuse('this XML or HTML is not CycloneDX, an nmap scan or a GLPI report. Export the list as CSV or JSON.');
  }
}

function parseXml(text: string): Element[] {
  const top: Element = { name: '', attributes: {}, children: [], text: '', line: 1 };
  const open = [top];
  let [line, counted] = [1, 0];
  const parser: Parser = new Parser(
    {
      onopentag(tag, attributes) {
        for (; counted < parser.startIndex; counted++) if (text[counted] === '\n') line++;
        const element = { name: tag.replace(/.*:/, '').toLowerCase(), attributes, children: [], text: '', line };
        open.at(-1)?.children.push(element);
        if (open.push(element) > MAX_DEPTH) refuse('this XML is nested too deeply.');
      },
      ontext(part) {
        (open.at(-1) ?? top).text += part;
      },
      onclosetag(tag, isImplied) {
        const element = open.pop();
        const isEmptyTag = text.startsWith('/>', parser.endIndex - 1) && element?.children.length === 0;
        if (isImplied && !isEmptyTag && open[1]?.name !== 'html')
          refuse(`line ${element?.line}: <${tag}> is not closed: the XML is damaged or cut short.`);
      },
    },
    { xmlMode: true },
  );
  parser.end(text);
  return top.children;
}

/** Gives an element the shape of its format's JSON: a list for `components` and `properties`, or a repeated tag. */
function asJson(element: Element): JsonObject {
  const object: JsonObject = Object.assign(Object.create(null), element.attributes);
  const lists = new Map<string, unknown[]>();
  for (const child of element.children) {
    const values = lists.get(child.name) ?? [];
    lists.set(child.name, values);
    if (child.name === 'components') for (const component of child.children) values.push(asJson(component));
    else if (child.name === 'properties')
      for (const { attributes, text } of child.children) values.push({ name: attributes.name, value: text });
    else values.push(child.children.length > 0 ? asJson(child) : child.text);
  }
  for (const [name, values] of lists) object[name] = values.length === 1 ? values[0] : values;
  return atLine(object, element.line);
}

function readNmap(scan: Element, reading: Reading): void {
  let unidentified = 0;
  for (const machine of below(scan, 'host')) {
    const host =
      below(machine, 'hostnames', 'hostname')[0]?.attributes.name ?? below(machine, 'address')[0]?.attributes.addr;
    for (const port of below(machine, 'ports', 'port')) {
      if (below(port, 'state')[0]?.attributes.state !== 'open') continue;
      const [service] = below(port, 'service');
      if (!service?.attributes.product) {
        unidentified++;
        continue;
      }
      // A service's other CPEs are those of the system that it runs on.
      const cpe = below(service, 'cpe').find(({ text }) => text.startsWith('cpe:/a:'))?.text;
      const { product, version: banner } = service.attributes;
      // A banner goes on with its packager's words, as in "8.9p1 Ubuntu 3ubuntu0.6", or is a guess: "3.X - 4.X".
      const version = / - | or |\.X/.test(banner ?? '') ? '' : banner?.split(' ')[0];
      addRow({ product, version, cpe, host }, `line ${service.line}`, reading);
    }
  }
  if (unidentified > 0)
    reading.warnings.push(`left out open ports whose software nmap did not identify (it needs -sV): ${unidentified}.`);
}

function below(element: Element, ...path: string[]): Element[] {
  return path.reduce(
    (found, name) => found.flatMap(({ children }) => children.filter((child) => child.name === name)),
    [element],
  );
}
