<?php

use GuzzleHttp\Client;
use Illuminate\Support\Facades\Http;

final class WeatherTest extends Tests\TestCase
{
    private const HOST = 'https://weather.example.net';

    public function testReaches(): void
    {
        fopen(self::HOST . '/today', 'r'); // want "real host weather.example.net"
        Http::withToken('t')->post(self::HOST); // want "Http::fake"
        $client = new Client(['base_uri' => self::HOST]);
        $client->request('GET', '/today'); // want "MockHandler"
        $curl = curl_init();
        curl_setopt($curl, CURLOPT_URL, self::HOST);
        curl_exec($curl); // want "curl_exec"
        file_put_contents('/var/weather.log', ''); // want "fixed path"
    }

    public function testStaysHome(Client $given): void
    {
        Http::fake();
        Http::get(self::HOST);
        (new Client(['handler' => $this->stack]))->get(self::HOST);
        $given->get(self::HOST);
        curl_init(self::HOST);
        file_get_contents('http://localhost:8000');
        fopen('php://memory', 'w');
        file_put_contents(sys_get_temp_dir() . '/weather.log', '');
        chdir($this->scratch);
        mkdir('reports');
    }
}
