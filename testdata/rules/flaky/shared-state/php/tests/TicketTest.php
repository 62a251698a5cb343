<?php

final class TicketTest extends PHPUnit\Framework\TestCase
{
    private static $issued;
    private $own;

    public function testIssues(): void
    {
        self::$issued = Ticket::issue(); // want "changes `\$issued`"
        $this->own = Ticket::issue();
        $this->undeclared = Ticket::issue();
    }

    public function testRedeems(): void
    {
        $this->assertTrue(static::$issued->redeem($this->own, $this->undeclared));
    }
}
