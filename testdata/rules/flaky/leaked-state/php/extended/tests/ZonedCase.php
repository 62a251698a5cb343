<?php

namespace Spec;

abstract class ZonedCase extends \PHPUnit\Framework\TestCase
{
    protected function tearDown(): void
    {
        date_default_timezone_set('UTC');
    }
}
