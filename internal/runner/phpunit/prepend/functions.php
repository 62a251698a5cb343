<?php

// What stands in for PHP's own functions and date classes.

namespace Testvet;

const LATE = ['sleep' => 'sleep', 'usleep' => 'sleep', 'file_get_contents' => 'file', 'file_put_contents' => 'file', 'fopen' => 'file'];
const SHUFFLING = ['array_rand', 'shuffle', 'str_shuffle'];
const REPLACED = [
    'date', 'date_create', 'date_create_immutable', 'fileatime', 'filectime', 'filemtime', 'getdate', 'gmdate', 'idate',
    'microtime', 'mt_rand', 'mt_srand', 'rand', 'random_int', 'srand', 'strtotime', 'time', 'touch',
];

/** Returns the function to call for a name. One that a library has defined in the caller's namespace comes first. */
function pick(string $namespace, string $name): string
{
    if ($namespace !== '' && function_exists("$namespace\\$name")) {
        return "$namespace\\$name";
    }
    if (isset(LATE[$name])) {
        Probe::late(LATE[$name]);
    } elseif (!in_array($name, SHUFFLING, true)) {
        return "Testvet\\$name";
    } elseif (!Probe::$seededByProject && ($drawn = Probe::draw()) !== null) {
        \mt_srand((int) ($drawn * (1 << 24)));
    }

    return $name;
}

function time(): int
{
    return (int) Probe::now();
}

/** @return float|string */
function microtime(bool $as_float = false)
{
    $now = Probe::now();

    return $as_float ? $now : sprintf('%.6F00 %d', min(fmod($now, 1), 0.999999), $now);
}

function date(string $format, ?int $timestamp = null): string
{
    return \date($format, $timestamp ?? time());
}

function gmdate(string $format, ?int $timestamp = null): string
{
    return \gmdate($format, $timestamp ?? time());
}

/** @return int|false */
function idate(string $format, ?int $timestamp = null)
{
    return \idate($format, $timestamp ?? time());
}

function getdate(?int $timestamp = null): array
{
    return \getdate($timestamp ?? time());
}

/** @return int|false */
function strtotime(string $datetime, ?int $baseTimestamp = null)
{
    return \strtotime($datetime, $baseTimestamp ?? (isRelative($datetime) ? time() : \time()));
}

function isRelative(string $datetime): bool
{
    return strncmp($datetime, '@', 1) !== 0 && date_parse($datetime ?: 'now')['year'] === false;
}

/** Says what a text such as "tomorrow" means on the shifted clock. */
function spelled(string $datetime, \DateTimeZone $zone): string
{
    $now = \DateTimeImmutable::createFromFormat('U.u', sprintf('%.6F', Probe::now()))->setTimezone($zone);

    return $now->modify($datetime ?: 'now')->format('Y-m-d H:i:s.u');
}

trait Shifted
{
    public function __construct($datetime = 'now', $timezone = null)
    {
        parent::__construct($datetime ?? 'now', $timezone);
        if (isRelative((string) $datetime)) {
            $zone = parent::getTimezone();
            parent::__construct(spelled((string) $datetime, $zone), $zone);
        }
    }
}

class DateTime extends \DateTime
{
    use Shifted;
}

class DateTimeImmutable extends \DateTimeImmutable
{
    use Shifted;
}

/** @return \DateTime|false */
function date_create(string $datetime = 'now', ?\DateTimeZone $timezone = null)
{
    return \date_create($datetime, $timezone) ? new DateTime($datetime, $timezone) : false;
}

/** @return \DateTimeImmutable|false */
function date_create_immutable(string $datetime = 'now', ?\DateTimeZone $timezone = null)
{
    return \date_create($datetime, $timezone) ? new DateTimeImmutable($datetime, $timezone) : false;
}

/**
 * Files are stamped by the real clock.
 *
 * @param int|false $stamp
 * @return int|false
 */
function shifted($stamp)
{
    return $stamp === false ? false : $stamp + Probe::shiftSeconds();
}

/** @return int|false */
function fileatime(string $filename)
{
    return shifted(\fileatime($filename));
}

/** @return int|false */
function filectime(string $filename)
{
    return shifted(\filectime($filename));
}

/** @return int|false */
function filemtime(string $filename)
{
    return shifted(\filemtime($filename));
}

function touch(string $filename, ?int ...$stamps): bool
{
    return \touch($filename, ...array_map(fn (?int $stamp) => $stamp === null ? null : $stamp - Probe::shiftSeconds(), $stamps));
}

function within(int $real, int $min, int $max): int
{
    $drawn = $max - $min < 1 << 52 && $min < $max ? Probe::draw() : null;

    return $drawn === null ? $real : $min + (int) ($drawn * ($max - $min + 1));
}

function random_int(int $min, int $max): int
{
    return within(\random_int($min, $max), $min, $max);
}

function mt_rand(int $min = 0, int $max = 2147483647): int
{
    $real = \mt_rand(...func_get_args());

    return Probe::$seededByProject ? $real : within($real, $min, $max);
}

function rand(int $min = 0, int $max = 2147483647): int
{
    $real = \rand(...func_get_args());

    return Probe::$seededByProject ? $real : within($real, $min, $max);
}

function mt_srand(?int ...$seed): void
{
    Probe::$seededByProject = isset($seed[0]);
    \mt_srand(...$seed);
}

function srand(?int ...$seed): void
{
    mt_srand(...$seed);
}
