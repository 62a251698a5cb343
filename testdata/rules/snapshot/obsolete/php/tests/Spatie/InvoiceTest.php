<?php

use PHPUnit\Framework\TestCase;
use Spatie\Snapshots\MatchesSnapshots;

final class InvoiceTest extends TestCase
{
    use MatchesSnapshots;

    public function test_lists_its_lines(): void
    {
        $this->assertMatchesTextSnapshot(invoice()->title());
        $this->assertMatchesTextSnapshot(invoice()->lines());
    }
}
