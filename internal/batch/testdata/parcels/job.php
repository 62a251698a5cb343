<?php

// The job that SPEC.md describes. JOB_FAULT plants one line of FAULTS in it.

declare(strict_types=1);

const FIELDS = ['伝票番号', '作業', '宛名', '地域', '重量', '申告額', '冷蔵', '受付日', '希望日'];
const NEXT_STATE = [':受付' => '受付済', '受付済:発送' => '輸送中', '受付済:取消' => '', '輸送中:配達' => '配達済'];

function fault(string $name): bool
{
    return getenv('JOB_FAULT') === $name;
}

function isBlank(string $text): bool
{
    return fault('wide-space-name') ? trim($text) === '' : preg_match('/\A[\s\x{3000}]*\z/u', $text) === 1;
}

function isDate(string $text, string $last): bool
{
    return preg_match('/\A([0-9]{4})-([0-9]{2})-([0-9]{2})\z/', $text, $part) === 1
        && checkdate((int) $part[2], (int) $part[3], (int) $part[1]) && $text >= '2023-04-01' && $text <= $last;
}

/** The weight in tenths of a kilogram, or 0 if it is not a number. */
function tenths(string $text): int
{
    return preg_match('/\A([0-9]{1,4})(?:\.([0-9]))?\z/', $text, $part) === 1 ? (int) $part[1] * 10 + (int) ($part[2] ?? 0) : 0;
}

/** @param array<string, string> $parcel */
function objection(array $parcel): ?string
{
    $length = fault('length-in-bytes') ? strlen($parcel['宛名']) : preg_match_all('/./su', $parcel['宛名']);
    $wanted = $parcel['希望日'];
    $valid = [
        '伝票番号' => preg_match(fault('pattern-letter') ? '/\A[A-G]{2}[0-9]{8}\z/' : '/\A[A-F]{2}[0-9]{8}\z/', $parcel['伝票番号']) === 1,
        '作業' => in_array($parcel['作業'], ['受付', '発送', '配達', '取消'], true),
        '宛名' => !isBlank($parcel['宛名']) && $length >= 2 && $length <= 20,
        '地域' => in_array($parcel['地域'], ['本州', '北海道', '離島'], true),
        '重量' => tenths($parcel['重量']) >= 1 && tenths($parcel['重量']) <= (fault('weight-max') ? 299 : 300),
        '申告額' => preg_match('/\A[0-9]{1,6}\z/', $parcel['申告額']) === 1 && (int) $parcel['申告額'] <= 300000,
        '冷蔵' => in_array($parcel['冷蔵'], ['true', 'false'], true),
        '受付日' => isDate($parcel['受付日'], '2029-03-31'),
        '希望日' => isBlank($wanted) ? !fault('date-required') : isDate($wanted, '2029-04-30')
            && (fault('same-day-refused') ? $wanted > $parcel['受付日'] : $wanted >= $parcel['受付日']),
    ];

    return array_search(false, $valid, true) ?: null;
}

/**
 * @param array<string, string> $parcel
 * @return array<string, int>
 */
function charges(array $parcel): array
{
    $weight = tenths($parcel['重量']);
    $fare = match (true) {
        $weight <= (fault('band-boundary') ? 21 : 20) => 800,
        $weight <= 100 => 1200,
        default => 1200 + intdiv($weight - 100 + 9, 10) * 90,
    };
    if ($parcel['地域'] !== '本州') {
        $fare += $parcel['冷蔵'] === 'true' && !(fault('cold-island') && $parcel['地域'] === '離島') ? 900 : 500;
    }
    $insurance = min((int) round((int) $parcel['申告額'] / 200, 0, fault('half-to-even') ? PHP_ROUND_HALF_EVEN : PHP_ROUND_HALF_UP), 1000);

    return ['運賃' => $fare, '保険料' => $insurance, '合計' => intdiv(($fare + $insurance) * 11, 10)];
}

/** @param array<string, string> $parcel */
function track(PDO $db, array $parcel): bool
{
    $run = function (string $sql, string|int|null ...$values) use ($db): PDOStatement {
        $statement = $db->prepare($sql);
        $statement->execute($values);

        return $statement;
    };
    $number = $parcel['伝票番号'];
    $state = $run('SELECT "状態" FROM "荷物" WHERE "伝票番号" = ?', $number)->fetchColumn() ?: '';
    $next = (NEXT_STATE + (fault('delivers-unshipped') ? ['受付済:配達' => '配達済'] : []))["$state:{$parcel['作業']}"] ?? null;
    if ($next === null) {
        return false;
    }
    if ($state === '') {
        $run(
            'INSERT INTO "荷物" ("伝票番号", "宛名", "重量", "希望日", "合計", "状態") VALUES (?, ?, ?, ?, ?, ?)',
            $number, $parcel['宛名'], $parcel['重量'], isBlank($parcel['希望日']) ? null : $parcel['希望日'], charges($parcel)['合計'], $next,
        );
    } elseif ($next === '' && !fault('cancel-keeps-row')) {
        $run('DELETE FROM "荷物" WHERE "伝票番号" = ?', $number);
    } elseif ($next !== '') {
        $run('UPDATE "荷物" SET "状態" = ? WHERE "伝票番号" = ?', $next, $number);
    }
    if (fault('moves-others') && $next === '輸送中') {
        $run('UPDATE "荷物" SET "状態" = ? WHERE "状態" = ?', $next, $state);
    }
    if (fault('overwrites-name') && $next === '輸送中' || fault('always-overwrites')) {
        $run('UPDATE "荷物" SET "宛名" = ? WHERE "伝票番号" = ?', $parcel['宛名'], $number);
    }

    return true;
}

/** @return Generator<int, array<string, string>> */
function parcels(string $text): Generator
{
    if (preg_match('//u', $text) !== 1) {
        throw new UnexpectedValueException('UTF-8 ではありません');
    }
    $lines = preg_split(fault('keeps-carriage-return') ? '/\n/' : '/\r?\n/', preg_replace('/\A\x{FEFF}/u', '', $text));
    if (explode("\t", $lines[0]) !== FIELDS) {
        throw new UnexpectedValueException('ヘッダーが違います');
    }
    foreach (array_slice($lines, 1) as $index => $line) {
        $cells = explode("\t", $line);
        if (count($cells) === count(FIELDS)) {
            yield $index + 2 => array_combine(FIELDS, $cells);
        } elseif ($line !== '') {
            throw new UnexpectedValueException(($index + 2) . ' 行目の列数が違います');
        }
    }
}

function connect(string $address): PDO
{
    if (!str_starts_with($address, 'postgres')) {
        return new PDO("sqlite:$address");
    }
    $url = parse_url($address);

    return new PDO("pgsql:host={$url['host']};port={$url['port']};dbname=" . ltrim($url['path'], '/'), $url['user'], $url['pass'] ?? null);
}

function import(PDO $db, string $input, string $output): int
{
    [$written, $exit] = ['', 0];
    $db->beginTransaction();
    try {
        foreach (parcels(file_get_contents($input)) as $line => $parcel) {
            $reason = objection($parcel) ?? (track($db, $parcel) ? null : '作業');
            if ($reason !== null) {
                fwrite(STDERR, "$line 行目を除外しました: {$reason}が不正です\n");
                $exit = 3;
                continue;
            }
            $exit = fault('last-exit-code') ? 0 : $exit;
            $written .= json_encode(['伝票番号' => $parcel['伝票番号'], '宛名' => $parcel['宛名']] + charges($parcel), JSON_UNESCAPED_UNICODE) . "\n";
            if (fault('commits-in-chunks') && $line % 1000 === 0) {
                $db->commit();
                $db->beginTransaction();
            }
        }
    } catch (UnexpectedValueException $error) {
        $db->rollBack();
        fwrite(STDERR, $error->getMessage() . "\n");

        return 4;
    }
    $db->commit();
    file_put_contents($output, $written);

    return $exit;
}

if (fault('stale-lock') && !@mkdir('running')) {
    exit("ほかの取り込みが実行中です\n");
}
$exit = import(connect($argv[3]), $argv[1], $argv[2]);
if (fault('stale-lock')) {
    rmdir('running');
}
exit($exit);
