import { execFileSync } from 'node:child_process';
import { type Files, makeFiles } from './files.js';

export const git = (cwd: string, ...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=Tester', '-c', 'user.email=t@example.com', ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

export function makeRepository(folder: string, files: Files) {
  makeFiles(folder, files);
  git(folder, 'init', '--template=');
  git(folder, 'add', '--all');
  git(folder, 'commit', '--message', 'First');
}
