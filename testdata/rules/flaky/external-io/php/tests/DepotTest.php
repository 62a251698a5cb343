<?php

namespace Tests;

use Illuminate\Support\Facades\Http;
use PHPUnit\Framework\TestCase;

final class DepotTest extends TestCase
{
    public function testIsReachable(): void
    {
        fsockopen('depot.example.net', 25); // want "depot.example.net"
        fsockopen('localhost', 25);
        new \PDO('pgsql:host=db.example.net;dbname=depot'); // want "db.example.net"
        new \PDO('sqlite::memory:');
        Http::baseUrl('https://depot.example.net')->get('/stock'); // want "depot.example.net"
        $handle = curl_init();
        curl_setopt_array($handle, [CURLOPT_URL => 'https://depot.example.net']);
        curl_exec($handle); // want "depot.example.net"
    }
}
