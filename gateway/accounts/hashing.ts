import { hashPassword, verifyPassword } from 'better-auth/crypto';
import { createTurns } from '../turns.ts';

const MAX_WAITING = 31;

export interface Hashing {
  hash(password: string): Promise<string>;
  verify(given: { hash: string; password: string }): Promise<boolean>;
}

/** Hashes one password at a time, because scrypt shares the thread pool that gzips API responses. */
export function createHashing(): Hashing {
  const queue = createTurns(1, MAX_WAITING, 'Too many people are signing in at once.');

  return {
    hash: (password) => queue(() => hashPassword(password)),
    verify: (given) => queue(() => verifyPassword(given)),
  };
}
