<?php

namespace Testvet;

/** The conditions, and the state of the test that is running. */
final class Probe
{
    /** @var array<string, array{0: string, 1: list<string>}> the amount and the places, by name */
    public static array $conditions = [];
    public static string $root;
    public static bool $seededByProject = false;

    /** In milliseconds. The clock keeps running, and only ever steps forward. */
    private static float $shift = 0;
    private static float $crossing = 0;
    /** @var resource|null */
    private static $trace = null;
    /** @var array<string, int> */
    private static array $rounds = [];
    private static ?self $test = null;

    private string $file = '';
    private string $name = '';
    private int $round = 0;
    private int $readings = 0;
    private int $draws = 0;
    /** @var array<string, int> how often each event was met at each place */
    private array $met = [];
    private int $delays = 0;

    public static function start(string $settings): void
    {
        foreach (explode("\n", $settings) as $line) {
            $fields = explode("\t", $line);
            self::$conditions[$fields[0]] = [$fields[1] ?? '', array_slice($fields, 2)];
        }
        self::$root = self::$conditions['root'][0] . DIRECTORY_SEPARATOR;
        self::$shift = self::amount('shift');
        self::$trace = isset(self::$conditions['observe']) ? (@fopen(self::$conditions['observe'][0], 'a') ?: null) : null;
        self::$test = new self();
    }

    public static function amount(string $how): int
    {
        return (int) (self::$conditions[$how][0] ?? 0);
    }

    /** Says that a test, or another repetition of it, begins. */
    public static function begin(object $case): void
    {
        $test = self::$test = new self();
        $test->file = (string) (new \ReflectionClass($case))->getFileName();
        $test->name = method_exists($case, 'nameWithDataSet') ? $case->nameWithDataSet() : $case->getName();
        $key = "$test->file $test->name";
        $test->round = self::$rounds[$key] = (self::$rounds[$key] ?? -1) + 1;
    }

    /** Returns the project's line for which a call is made, and how often the test has met the event there. */
    private static function reach(string $event): array
    {
        foreach (debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 30) as $frame) {
            $file = $frame['file'] ?? '';
            if (strncmp($file, self::$root, strlen(self::$root)) !== 0) {
                continue;
            }
            $place = strtr(substr($file, strlen(self::$root)), '\\', '/') . ':' . $frame['line'];
            if (strpos("/$place", '/vendor/') === false) {
                $test = self::$test;
                $times = $test->met["$event $place"] = ($test->met["$event $place"] ?? 0) + 1;
                if ($times === 1 && self::$trace) {
                    fwrite(self::$trace, "$test->file\t" . strtr($test->name, "\t\n", '  ') . "\t$event\t$place\n");
                }

                return [$place, $times];
            }
        }

        return ['', 0];
    }

    private static function applies(string $how, string $place): bool
    {
        $places = self::$conditions[$how][1] ?? null;

        return $place !== '' && $places !== null && ($places === [] || in_array($place, $places, true));
    }

    /** A place adds at most two delays to a test's time, and all places ten, so that a generous limit holds. */
    public static function late(string $event): void
    {
        [$place, $times] = self::reach($event);
        if ($times <= 2 && self::applies($event, $place) && self::$test->delays++ < 10) {
            \usleep(self::amount($event));
        }
    }

    public static function shiftSeconds(): int
    {
        return (int) round(self::$shift / 1000);
    }

    /** For a boundary, a test's first reading puts the clock just before it, and a later one finds it past. */
    public static function now(): float
    {
        $test = self::$test;
        if ($test->readings < 200 && self::reach('clock')[0] !== '' && ++$test->readings && isset(self::$conditions['boundary'])) {
            [$period, $zone] = array_map('intval', self::$conditions['boundary'][1]);
            $now = \microtime(true) * 1000 + self::$shift;
            if ($test->readings === 1 && ($period <= 1000 || !self::$crossing || count(self::$rounds) > 1)) {
                self::$crossing = ceil(($now + $zone + 5) / $period) * $period - $zone;
                self::$shift += self::$crossing - 5 - $now;
            } elseif ($test->readings > self::amount('boundary')) {
                self::$shift += max(0, self::$crossing + 0.1 - $now);
            }
        }

        return \microtime(true) + self::$shift / 1000;
    }

    /** Returns a number in [0, 1) that chance could have given, if a condition wants one. */
    public static function draw(): ?float
    {
        $test = self::$test;
        [$place, $times] = $test->draws < 2000 ? self::reach('draw') : ['?', 2];
        if ($place === '') {
            return null;
        }
        $test->draws++;
        $blur = \random_int(0, 1 << 20) / ((1 << 20) + 1);
        foreach (['low' => 0.0001, 'high' => 0.9991] as $edge => $from) {
            if ($times === 1 && self::applies($edge, $place)) {
                return $from + 0.0008 * $blur;
            }
        }
        if (!isset(self::$conditions['seed'])) {
            return null;
        }
        // A seed fixes only the leading digits, so that names which are drawn to be unique stay so.
        $digest = md5((self::amount('seed') + $test->round) . " $test->name $test->draws");

        return (hexdec(substr($digest, 0, 6)) + $blur) / (1 << 24);
    }
}
