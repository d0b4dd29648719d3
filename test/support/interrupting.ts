/** The environment that makes a demur process signal itself just before its `at`th change to the person's files. */
export function interrupting(at: number, signal = 'SIGKILL') {
  return {
    env: {
      NODE_OPTIONS: `--import=${new URL('./interrupt.js', import.meta.url)}`,
      INTERRUPT_AT: String(at),
      INTERRUPT_SIGNAL: signal,
      INTERRUPT_UNDER: 'demur-test-\\w+/(?!home/(?!state/kept))',
    },
  };
}
