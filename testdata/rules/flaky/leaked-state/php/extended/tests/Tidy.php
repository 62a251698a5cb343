<?php

namespace Spec;

final class Tidy implements \PHPUnit\Runner\Extension\Extension
{
    public function bootstrap($configuration, $facade, $parameters): void
    {
        $facade->registerSubscriber(new class implements \PHPUnit\Event\Test\FinishedSubscriber {
            public function notify($event): void
            {
                \Carbon\Carbon::setTestNow(null);
            }
        });
    }
}
