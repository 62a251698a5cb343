<?php

namespace Shop\Till;

final class JamTest extends TestCase
{
    public function testWarns(): void
    {
        set_error_handler(fn () => true);
        putenv('DRAWER=jammed'); // want "putenv"
        $this->assertFalse(Drawer::open());
    }
}
