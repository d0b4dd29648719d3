// Finding the secrets in what people paste into a service's setting.

const SECRET_NAME = /KEY|TOKEN|SECRET|PASS(WORD|WD)?$/i;

export function secretsInVariables(variables: Record<string, string | undefined>): (string | undefined)[] {
  return Object.entries(variables).flatMap(([name, value]) => (SECRET_NAME.test(name) ? value : []));
}

export function secretsInHeaders(headers: Record<string, string>): string[] {
  return Object.entries(headers)
    .filter(([name]) => SECRET_NAME.test(name) || /auth|cookie/i.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic|token) +/i, ''));
}

/** The password of an address, a bearer token, or the value of a flag with a telling name. */
export function secretsInArguments(words: readonly string[]): (string | undefined)[] {
  return words.map((word, index) => {
    const [, flag = '', value] =
      /^(--?[\w-]+)[= ](.*)$/s.exec(word.startsWith('-') ? word : `${words[index - 1]} ${word}`) ?? [];
    return (
      (/:\/\/[^/:@]*:([^/@]+)@/.exec(word) ?? /\bBearer (\S+)/.exec(word))?.[1] ??
      (SECRET_NAME.test(flag) ? value : undefined)
    );
  });
}
