import type { PageText } from '../../tools/parse-apart.js';
import type { Page } from './client.js';

/** A real page may mention these too, and so only a short one counts, by its title and its first words. */
const LONGEST = 600;
const BOT_CHECK =
  /just a moment|checking (if the site|your browser)|(verify|confirm|prove) (that )?you('| a)re (a )?(human|not a (ro)?bot)|are you a (human|robot)|captcha|(enable|turn on|requires?) (javascript|cookies)|attention required|unusual traffic|access (is )?denied|request (was |has been )?blocked/i;
const ERROR =
  /\b(error\W*[45]\d\d|[45]\d\d\W*error|40[34]\W*(forbidden|not found)|page (was )?not found|internal server error|bad gateway|gateway time-?out|(service|temporarily) unavailable|(under|down for|scheduled) maintenance|something went wrong|too many requests|error establishing)/i;

/** Whether a page that came with a 2xx status stands in for the real one. */
export function isInterstitial({ headers }: Page, { headline, main }: PageText): boolean {
  const lead = `${headline}\n${main.split('\n', 1)[0]}`;
  return (
    headers['cf-mitigated'] === 'challenge' || (main.length <= LONGEST && (BOT_CHECK.test(lead) || ERROR.test(lead)))
  );
}
