<?php

namespace Tests;

use PHPUnit\Framework\TestCase;

final class DrawerTest extends TestCase
{
    public function testOpens(): void
    {
        Widget::visit('drawer')->click('@open')->pause(100)->assertSee('Spoons'); // want "100ms"
        Tape::load('side a')->pause(100)->assertPaused();
    }

    public function testOpensForMembers(): void
    {
        $this->browse(function ($browser) {
            $browser->pauseIf(true, 40); // want "40ms"
            $this->signIn($browser); // want "warning: .*waits .* among its other steps"
            $this->signIn($browser); // want "note: .*waits .* among its other steps"
        });
    }

    private function signIn($browser): void
    {
        $browser->visit('/login')->press('Go')->pause(500);
    }
}
