import type { Command } from 'commander';

/** An unset shell variable gives a blank path, which would mean the working folder or fail after the work is done. */
export function refuseBlankArguments(command: Command): void {
  const paths = command.options.filter(({ flags }) => /<(?:file|dir)>/.test(flags));
  const given: Array<[name: string, value: unknown]> = [
    ...command.registeredArguments.map((one, at): [string, unknown] => [`<${one.name()}>`, command.processedArgs[at]]),
    ...paths.map((one): [string, unknown] => [`--${one.name()}`, command.getOptionValue(one.attributeName())]),
  ];
  const blank = given.find(([, value]) => [value].flat().some((text) => typeof text === 'string' && !text.trim()));
  if (blank) command.error(`error: ${blank[0]} must not be blank.`);
}
