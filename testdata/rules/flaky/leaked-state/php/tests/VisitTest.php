<?php

class VisitTest extends Framework\WebTestCase
{
    public function testRemembers(): void
    {
        $_SESSION['guest'] = 'Ada'; // want "note: "
        $_ENV['GREETING'] = 'Hi'; // want "warning: "
        $this->assertSame('Hi Ada', Visit::greeting());
    }
}
