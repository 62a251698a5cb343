<?php

namespace Testvet;

/** Points a file's calls at the stand-ins. It adds no line, so stack traces keep their numbers. */
final class Rewriter
{
    public static function rewrite(string $file, string $code): string
    {
        $slashed = strtr($file, '\\', '/');
        if (substr($slashed, -23) === '/Framework/TestCase.php') {
            return preg_replace('/function runBare\(\)(: void)?\s*\{/', '$0 \\\\Testvet\\\\Probe::begin($this);', $code);
        }
        if (substr($slashed, -24) === '/Framework/TestSuite.php' && Probe::amount('repeat') > 1) {
            // The clones are made first, since a test that has run is not as new.
            $repeated = 'foreach ($test instanceof TestCase ? array_map(fn () => clone $test, range(2, ' . Probe::amount('repeat') . ')) : [] as $again) $again->run($1); $0';

            return preg_replace('/\$test->run\((\$result|)\);/', $repeated, $code);
        }
        $isOurs = strncmp($file, Probe::$root, strlen(Probe::$root)) === 0 && !preg_match('~/vendor/(phpunit|sebastian|composer|brianium)/~', $slashed);
        $functions = array_merge(array_keys(LATE), SHUFFLING, REPLACED);

        return $isOurs && preg_match('/\b(' . implode('|', $functions) . ')\s*\(|DateTime/', $code) ? self::redirect($code, $functions) : $code;
    }

    /** @param list<string> $functions */
    private static function redirect(string $code, array $functions): string
    {
        $texts = array_map(fn ($token) => is_array($token) ? $token[1] : $token, token_get_all($code));
        $words = array_keys(array_filter($texts, fn (string $text) => trim($text) !== ''));
        $result = $texts;
        foreach ($words as $n => $i) {
            $name = ltrim($texts[$i], '\\');
            $isGlobal = $name !== $texts[$i];
            $before = strtolower($texts[$words[$n - 1] ?? $i]);
            if (($name === 'DateTime' || $name === 'DateTimeImmutable') && ($before === 'new' || $before === 'extends')) {
                if ($isGlobal || preg_match("/^\\s*use\\s+\\\\?$name\\s*;/m", $code) || !preg_match("/\\bnamespace\\s+\\w|\\\\$name\\s*;/", $code)) {
                    $result[$i] = "\\Testvet\\$name";
                }
            } elseif (
                in_array($name, $functions, true) && $texts[$words[$n + 1] ?? $i] === '('
                && !in_array($before, ['->', '?->', '::', 'function', 'new', '&', '\\', '#[', '"'], true)
                && !preg_match("/use\\s+function\\s+\\\\?\\w+\\\\[^;]*\\b$name\\b/", $code)
            ) {
                $result[$i] = '\\Testvet\\pick(' . ($isGlobal ? "''" : '__NAMESPACE__') . ", '$name')";
            }
        }

        return implode('', $result);
    }
}
