// Preloaded into a real demur process. Sends it INTERRUPT_SIGNAL just before its Nth change to a file under
// INTERRUPT_UNDER, which is how tests stop it at every point of a plan in turn.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { INTERRUPT_AT, INTERRUPT_UNDER, INTERRUPT_SIGNAL = 'SIGKILL' } = process.env;
const watched = new RegExp(INTERRUPT_UNDER);
let changes = 0;

for (const name of ['linkSync', 'unlinkSync', 'renameSync', 'rmdirSync', 'lutimesSync', 'rmSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (watched.test(String(args[0])) && ++changes === Number(INTERRUPT_AT)) {
      fs.writeSync(2, 'interrupted\n');
      process.kill(process.pid, INTERRUPT_SIGNAL);
    }
    return real(...args);
  };
}
syncBuiltinESMExports();
