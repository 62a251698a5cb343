<?php

use PHPUnit\Framework\TestCase;

require_once __DIR__ . '/../src/Receipt.php';

final class ReceiptTest extends TestCase
{
    public function testIsStampedWhenIssued(): void
    {
        $receipt = new Receipt();

        $this->assertSame(time(), $receipt->issuedAt);
    }
}
