<?php

// The job that SPEC.md describes. JOB_FAULT names one line of FAULTS to plant in it.

declare(strict_types=1);

function fault(string $name): bool
{
    return getenv('JOB_FAULT') === $name;
}

/** @return list<array{string, list<string>}> each record as read, and its cells in UTF-8 */
function records(string $bytes): array
{
    if (preg_match('/[\x81\x8D\x8F\x90\x9D]/', $bytes)) {
        throw new UnexpectedValueException('not Windows-1252');
    }
    $cell = '(?:"(?:[^"]|"")*+"|[^";\r\n]*+)';
    $records = [];
    for ($at = strspn($bytes, "\r\n"); $at < strlen($bytes); $at += strspn($bytes, "\r\n", $at)) {
        if (!preg_match("/\\G$cell(?:;$cell){5}(?=\r?\n|\\z)/", $bytes, $match, 0, $at)) {
            throw new UnexpectedValueException("no record at byte $at");
        }
        $records[] = [$match[0], str_getcsv(iconv('CP1252', 'UTF-8', $match[0]), ';', '"', '')];
        $at += strlen($match[0]);
    }
    return $records;
}

/** Reads a decimal number as a whole number of its smallest steps. */
function steps(string $number, int $decimals): int
{
    [$whole, $fraction] = explode('.', "$number.");
    return (int) ($whole . str_pad($fraction, $decimals, '0'));
}

function money(int $cents): string
{
    return sprintf('%s%d.%02d', $cents < 0 ? '-' : '', intdiv(abs($cents), 100), abs($cents) % 100);
}

/**
 * @param list<string> $cells
 * @param array<string, array<string, mixed>> $staff
 * @param array<string, string> $rates
 * @return ?array{claim: int, staff: string, day: string, purpose: string, cents: int, exact: int, centre: int}
 */
function accept(array $cells, array $staff, array $rates): ?array
{
    [$claim, $code, $date, $currency, $amount, $purpose] = $cells;
    $length = strlen(fault('length-in-utf8') ? $purpose : iconv('UTF-8', 'CP1252', $purpose));
    $purpose = fault('writes-latin1') ? mb_convert_encoding($purpose, 'ISO-8859-1', 'UTF-8') : iconv('UTF-8', 'CP1252', $purpose);
    $wellFormed = preg_match('/^[1-9]\d{0,6}\z/', $claim)
        && preg_match('/^(\d\d)\.(\d\d)\.(202[3-8])\z/', $date, $part) && checkdate((int) $part[2], (int) $part[1], (int) $part[3])
        && preg_match('/^-?\d{1,4}(\.\d\d?)?\z/', $amount) && steps($amount, 2) >= -50000 && steps($amount, 2) <= 900000
        && trim($purpose) !== '' && $length <= 20;
    $employee = $staff[$code] ?? null;
    $rate = $rates[$currency] ?? null;
    if (!$wellFormed || $employee === null || $rate === null) {
        return null;
    }
    $day = "$part[3]-$part[2]-$part[1]";
    $exact = steps($amount, 2) * steps($rate, 4);
    $cents = intdiv($exact + ($exact < 0 && fault('refund-half-up') ? -4999 : ($exact <=> 0) * 5000), 10000);
    $gone = $day > ($employee['left_on'] ?? $day) || fault('last-day-refused') && $day === $employee['left_on'];
    $ceiling = steps($employee['ceiling'], 2) - (int) (fault('top-ceiling-exclusive') && $employee['ceiling'] >= 1000);
    if ($gone || (fault('ceiling-unconverted') ? steps($amount, 2) : $cents) > $ceiling) {
        return null;
    }
    return ['claim' => (int) $claim, 'staff' => $code, 'day' => $day, 'purpose' => $purpose, 'cents' => $cents, 'exact' => $exact, 'centre' => $employee['centre']];
}

/** @param list<array<string, mixed>> $claims */
function store(PDO $db, array $claims): void
{
    $insert = $db->prepare("INSERT INTO claims VALUES (?, ?, ?, ?, gen_random_uuid(), localtime, 'file') ON CONFLICT DO NOTHING");
    $centres = [];
    foreach ($claims as $claim) {
        $insert->execute([$claim['claim'], $claim['staff'], $claim['day'], money($claim['cents'])]);
        $centres[$claim['centre']][] = $claim;
    }
    $upsert = $db->prepare('INSERT INTO spending VALUES (?, ?, ?, ?, ?) ON CONFLICT (centre) DO UPDATE
        SET total = excluded.total, claims = excluded.claims, largest = excluded.largest, earliest = excluded.earliest');
    foreach ($centres as $centre => $group) {
        $cents = array_column($group, 'cents');
        $total = fault('sums-before-rounding') ? (int) round(array_sum(array_column($group, 'exact')) / 10000) : array_sum($cents);
        $largest = max(fault('largest-from-zero') ? [0, ...$cents] : $cents);
        $days = array_column($group, 'day');
        usort($days, fn (string $a, string $b): int => fault('earliest-by-day-first') ? array_reverse(explode('-', $a)) <=> array_reverse(explode('-', $b)) : $a <=> $b);
        $upsert->execute([$centre, money($total), count($cents), money($largest), $days[0]]);
    }
}

function main(string $input, string $output, string $rejects, string $database): int
{
    try {
        $records = records(file_get_contents($input));
    } catch (UnexpectedValueException $error) {
        fwrite(STDERR, $error->getMessage() . "\n");
        return 8;
    }
    $url = parse_url($database);
    $db = new PDO("pgsql:host=$url[host];port=$url[port];dbname=" . substr($url['path'], 1), $url['user'], $url['pass'] ?? null);
    $staff = $db->query('SELECT code, centre, left_on, ceiling FROM employees JOIN grades ON grades.name = grade')->fetchAll(PDO::FETCH_UNIQUE | PDO::FETCH_ASSOC);
    $rates = $db->query('SELECT currency, to_euro FROM rates')->fetchAll(PDO::FETCH_KEY_PAIR);
    $claims = $refused = [];
    $written = '';
    foreach ($records as [$line, $cells]) {
        $claim = accept($cells, $staff, $rates);
        if ($claim === null) {
            $refused[] = (fault('rejects-unquoted') ? iconv('UTF-8', 'CP1252', implode(';', $cells)) : $line) . "\n";
            continue;
        }
        $claims[] = $claim;
        $euros = ($claim['cents'] < 0 ? '-' : '0') . str_pad(money(abs($claim['cents'])), 8, '0', STR_PAD_LEFT);
        $written .= sprintf("%07d%s%-20s%s\n", $claim['claim'], str_replace('-', '', $claim['day']), $claim['purpose'], $euros);
    }
    $db->beginTransaction();
    store($db, $claims);
    $db->commit();
    file_put_contents($output, $written);
    file_put_contents($rejects, $refused);
    return $refused ? 4 : 0;
}

exit(main(...array_slice($argv, 1)));
