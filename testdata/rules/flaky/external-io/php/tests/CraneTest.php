<?php

use Symfony\Component\Process\Process;

final class CraneTest extends PHPUnit\Framework\TestCase
{
    public function testOnlyDescribes(): void
    {
        $fetch = new Process(['curl', 'https://api.harbour.io/cranes']);
        $this->assertSame('curl', Crane::programOf($fetch));
    }

    public function testRuns(): void
    {
        $fetch = new Process(['curl', 'https://api.harbour.io/cranes']); // want "api.harbour.io"
        $fetch->setTimeout(5)->mustRun();
        $this->assertSame('[]', $fetch->getOutput());
    }

    public function testAsksIfItIsOnline(): void
    {
        if (!@fsockopen('tcp://api.harbour.io', 80)) {
            $this->markTestSkipped('offline');
        }
        $this->assertSame(2, Crane::count());
    }
}
