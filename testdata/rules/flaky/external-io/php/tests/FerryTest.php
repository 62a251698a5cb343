<?php

use GuzzleHttp\Client;
use GuzzleHttp\Psr7\Request;

final class FerryTest extends PHPUnit\Framework\TestCase
{
    public function testSendsARequest(): void
    {
        $request = new Request('GET', 'https://ferry.example.org/times');
        $this->assertNotNull((new Client())->send($request)); // want "ferry.example.org"
        $this->assertNotNull((new Client())->send(new Request('GET', 'http://localhost/times')));
        $this->assertNotNull((new Client(['handler' => Ferry::handler()]))->send($request));
    }
}
