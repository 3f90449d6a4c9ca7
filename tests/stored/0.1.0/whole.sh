# cronvoy: ignore-file[wrapped-range]
echo
gcloud scheduler jobs create pubsub whole --topic=t --message-body=go --schedule='0 22-2 * * *' --time-zone=UTC
