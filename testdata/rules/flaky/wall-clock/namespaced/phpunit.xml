<phpunit bootstrap="tests/bootstrap.php"/>
