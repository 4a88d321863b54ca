import { z } from 'zod';
import { PERMISSIONS, type Permission } from '../../shared/contract/permissions.ts';
import { refuse } from '../../shared/errors.ts';
import { PASSWORD_LENGTH } from '../accounts/auth.ts';
import { KEYS_PATH, type Visit } from './visit.ts';

export const MAX_NAME_LENGTH = 60;

/** Anything but spaces, marks, invisible characters and the blank Braille pattern. */
const VISIBLE = /[^\s\p{M}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/u;

const emailAddress = z.email().max(254);

/** A field of the posted form, or else of the query string. */
export function field(visit: Visit, name: string): string {
  return visit.var.form.get(name) ?? visit.req.query(name) ?? '';
}

export function readEmail(visit: Visit): string {
  const email = field(visit, 'email').trim().toLowerCase();
  if (emailAddress.safeParse(email).success) return email;
  refuse('Enter an e-mail address such as you@example.com.');
}

export function readNewPassword(visit: Visit): string {
  const { min, max } = PASSWORD_LENGTH;
  const password = field(visit, 'password');
  if (password.length >= min && password.length <= max) return password;
  refuse(`A password needs ${min} to ${max} characters.`);
}

export function readName(visit: Visit): string {
  const name = field(visit, 'name').trim();
  if (!VISIBLE.test(name) || name.length > MAX_NAME_LENGTH)
    refuse(`A name needs 1 to ${MAX_NAME_LENGTH} characters, and cannot be blank.`);
  if (/[\p{Cc}\u202a-\u202e\u2066-\u2069]/u.test(name)) refuse('A name cannot hold control characters.');
  return name;
}

export function readClasses(visit: Visit): Permission[] {
  const given = new Set(visit.var.form.getAll('classes'));
  const classes = PERMISSIONS.filter((permission) => given.has(permission));
  if (classes.length > 0 && classes.length === given.size) return classes;
  refuse('Choose at least one of the listed permission classes.');
}

export function readFormId(visit: Visit): string {
  const formId = field(visit, 'form_id');
  if (/^form_[0-9a-f]{16}$/.test(formId)) return formId;
  refuse('The form was incomplete. Send it again.');
}

/** Where to go after signing in: only ever one of our own pages. */
export function readNext(visit: Visit): string {
  const next = field(visit, 'next');
  if (/^\/explore([/?][!-~]*)?$/.test(next)) return next;
  return /^\/account(\/[\w-]+)+(\?token=[\w-]+)?$/.test(next) ? next : KEYS_PATH;
}
