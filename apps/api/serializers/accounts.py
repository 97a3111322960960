from rest_framework import serializers

from apps.api.serializers.common import Input, Output


class MeSerializer(Output):
    name = serializers.CharField()
    email = serializers.EmailField()
    organization = serializers.CharField(allow_null=True)
    organization_id = serializers.IntegerField(source="organization.pk", allow_null=True)


class TokenSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewTokenSerializer(Input):
    name = serializers.CharField()


class IssuedTokenSerializer(TokenSerializer):
    secret = serializers.CharField(allow_null=True, help_text="Given once; null if the request is repeated.")
